; A load of ax has its address in rax, and the rest of eax does not pass through it.
; replay: spillway check FILE --llvm 22 --allocator llvm-pbqp
target triple = "x86_64-linux-gnu"
define i16 @f(ptr %base, i16 %v1) {
b0:
  %v6 = load i16, ptr %base, align 2
  br label %b2
b2:
  %v3 = icmp eq i16 %v1, 0
  %v4 = select i1 %v3, i16 0, i16 %v6
  ret i16 %v4
}
