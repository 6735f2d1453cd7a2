; CodeGenPrepare crashes on large offsets from the output of an asm goto.
; replay: spillway fuzz --replay FILE --llvm 22 --allocator llvm-greedy --target aarch64
target triple = "aarch64-linux-gnu"
define i32 @f() {
b0:
  %v3 = callbr ptr asm sideeffect "// $0 $1", "=r,rm,!i"(i32 0)
          to label %b1 [label %common.ret]
common.ret:
  ret i32 0
b1:
  %v4 = getelementptr i8, ptr %v3, i64 119152
  %v5 = load i32, ptr %v4, align 4
  %v9 = getelementptr i8, ptr %v3, i64 250320
  %v10 = load i32, ptr %v9, align 4
  ret i32 %v10
}
