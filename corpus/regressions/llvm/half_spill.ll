; A spill of a half is a pseudo-instruction that the target's hooks do not call a spill.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "x86_64-linux-gnu"
define i64 @f(half %a119) {
b0:
  %v22 = call preserve_mostcc half null()
  %v85 = fptosi half %a119 to i64
  ret i64 %v85
}
