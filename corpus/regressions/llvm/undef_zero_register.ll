; Copy propagation leaves an undef flag on the zero register.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "riscv64-linux-gnu"
define i128 @f(i128 %a67) {
b0:
  %v9 = xor i128 0, undef
  br label %b14
b14:
  %v16 = xor i128 %v9, %a67
  ret i128 %v16
}
