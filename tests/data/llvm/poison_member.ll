; The first member of the result is poison, and after coalescing the machine code does not say so.
target triple = "riscv64-linux-gnu"
declare <vscale x 1 x i64> @llvm.riscv.tuple.extract.nxv1i64.triscv.vector.tuple_nxv8i8_8t(target("riscv.vector.tuple", <vscale x 8 x i8>, 8), i32 immarg) #0
declare target("riscv.vector.tuple", <vscale x 8 x i8>, 8) @llvm.riscv.tuple.insert.triscv.vector.tuple_nxv8i8_8t.nxv1i64(target("riscv.vector.tuple", <vscale x 8 x i8>, 8), <vscale x 1 x i64>, i32 immarg) #0
define target("riscv.vector.tuple", <vscale x 8 x i8>, 8) @f(target("riscv.vector.tuple", <vscale x 8 x i8>, 8) %v2) #1 {
b0:
  br label %b12
b12:
  %v14 = call <vscale x 1 x i64> @llvm.riscv.tuple.extract.nxv1i64.triscv.vector.tuple_nxv8i8_8t(target("riscv.vector.tuple", <vscale x 8 x i8>, 8) poison, i32 0)
  %v15 = call target("riscv.vector.tuple", <vscale x 8 x i8>, 8) @llvm.riscv.tuple.insert.triscv.vector.tuple_nxv8i8_8t.nxv1i64(target("riscv.vector.tuple", <vscale x 8 x i8>, 8) %v2, <vscale x 1 x i64> %v14, i32 0)
  ret target("riscv.vector.tuple", <vscale x 8 x i8>, 8) %v15
}
attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { "target-features"="+v" }
