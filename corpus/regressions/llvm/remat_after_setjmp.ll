; A load is repeated after setjmp, and a later call can also be reached without it.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "riscv64-linux-gnu"
define fp128 @f(ptr align 128 dereferenceable(4096) %base, i1 %v5, fp128 %v136, fp128 %p128, fp128 %p129, fp128 %v47, fp128 %v44) {
b0:
  br i1 %v5, label %b78, label %b6
b6:
  %v41 = load fp128, ptr %base, align 16, !invariant.load !0
  %v76 = call i32 null(ptr null) #0
  br label %b78
b78:
  %p124 = phi fp128 [ %v41, %b6 ], [ 0xL00000000000000000000000000000000, %b0 ]
  store fp128 %v44, ptr %base, align 16
  store volatile fp128 %v47, ptr null, align 16
  %v85 = fptosi fp128 %v136 to i64
  %v86 = getelementptr i8, ptr null, i64 %v85
  store fp128 0xL00000000000000000000000000000000, ptr %v86, align 16
  store fp128 %p124, ptr null, align 16
  store volatile fp128 %p128, ptr null, align 16
  store fp128 %p129, ptr null, align 16
  ret fp128 0xL00000000000000000000000000000000
}
attributes #0 = { returns_twice }
!0 = !{}
