; A constant that is made in part of a tuple names the whole tuple as a source.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "aarch64-linux-gnu"
define i64 @f(ptr %base) {
b0:
  %v12 = shufflevector <16 x i8> splat (i8 1), <16 x i8> zeroinitializer, <32 x i32> <i32 0, i32 16, i32 1, i32 17, i32 2, i32 18, i32 3, i32 19, i32 4, i32 20, i32 5, i32 21, i32 6, i32 22, i32 7, i32 23, i32 8, i32 24, i32 9, i32 25, i32 10, i32 26, i32 11, i32 27, i32 12, i32 28, i32 13, i32 29, i32 14, i32 30, i32 15, i32 31>
  store <32 x i8> %v12, ptr %base, align 8
  ret i64 0
}
