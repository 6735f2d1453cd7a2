; INIT_UNDEF gives lanes a register, and no value that must be kept.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "riscv64-linux-gnu"
declare target("riscv.vector.tuple", <vscale x 8 x i8>, 4) @llvm.riscv.tuple.insert.triscv.vector.tuple_nxv8i8_4t.nxv1i64(target("riscv.vector.tuple", <vscale x 8 x i8>, 4), <vscale x 1 x i64>, i32 immarg) #0
define target("riscv.vector.tuple", <vscale x 8 x i8>, 4) @f(i1 %v25.not) #1 {
b0:
  %v21 = call target("riscv.vector.tuple", <vscale x 8 x i8>, 4) @llvm.riscv.tuple.insert.triscv.vector.tuple_nxv8i8_4t.nxv1i64(target("riscv.vector.tuple", <vscale x 8 x i8>, 4) zeroinitializer, <vscale x 1 x i64> zeroinitializer, i32 0)
  %v6 = call target("riscv.vector.tuple", <vscale x 8 x i8>, 4) @llvm.riscv.tuple.insert.triscv.vector.tuple_nxv8i8_4t.nxv1i64(target("riscv.vector.tuple", <vscale x 8 x i8>, 4) poison, <vscale x 1 x i64> zeroinitializer, i32 0)
  %v22 = call target("riscv.vector.tuple", <vscale x 8 x i8>, 4) asm sideeffect "# $0 $1 $2 $3 $4 $5 $6 $7 $8 $9 $10", "=^vr,{x11},0,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,~{x1},~{x19},~{x21},~{x23},~{x26},~{x27},~{x10},~{x12}"(i64 0, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) zeroinitializer, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) %v6, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) %v21, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) poison, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) zeroinitializer, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) %v6, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) zeroinitializer, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) zeroinitializer, target("riscv.vector.tuple", <vscale x 8 x i8>, 4) poison)
  br i1 %v25.not, label %b30, label %b11
b11:
  br label %b30
b30:
  %p39 = phi target("riscv.vector.tuple", <vscale x 8 x i8>, 4) [ zeroinitializer, %b11 ], [ %v6, %b0 ]
  ret target("riscv.vector.tuple", <vscale x 8 x i8>, 4) %p39
}
attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { "target-features"="+v" }
