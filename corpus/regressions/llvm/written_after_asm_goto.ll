; Before the coalescer, the label reads a register that is written after the asm goto.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "riscv64-linux-gnu"
define riscv_vector_cc i8 @f() {
b0:
  br label %b3
b3:
  %v12 = callbr i8 asm sideeffect "# $0 $1 $2 $3 $4 $5 $6 $7 $8 $9", "=r,r,0,r,r,r,r,r,r,r,!i,!i"(i64 0, i8 0, i8 0, i8 0, i8 0, i64 0, i64 0, i8 0, i8 0)
          to label %b3 [label %b45, label %b44]
b44:
  br label %b45
b45:
  %p53 = phi i8 [ 0, %b3 ], [ %v12, %b44 ]
  ret i8 %p53
}
