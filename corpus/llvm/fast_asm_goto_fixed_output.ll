; At a label of asm goto, LLVM 22's fast allocator leaves out a reload into a register that is one of
; the assembly's fixed outputs. f(0) returns that output.
; replay: spillway check FILE --llvm 22 --allocator llvm-fast
; wrong with -O0, right with -O2
target triple = "x86_64-linux-gnu"

define i32 @f(i32 %x) noinline {
start:
  %output = callbr i32 asm sideeffect "movl $$77, $0; jmp ${1:l}", "={eax},!i"()
      to label %fallen [label %done]
fallen:
  br label %done
done:
  %result = phi i32 [ %output, %fallen ], [ %x, %start ]
  ret i32 %result
}

define i32 @main() {
  %result = call i32 @f(i32 0)
  ret i32 %result
}
