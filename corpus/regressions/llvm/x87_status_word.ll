; A rematerialised x87 constant sets the status word, which is reserved, somewhere else.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "x86_64-linux-gnu"
define win64cc ptr @f() {
b0:
  br label %b6
b6:
  call preserve_nonecc void null(ptr null, i8 0, ptr null, i8 0, x86_fp80 0xK00000000000000000000)
  br label %b6
}
