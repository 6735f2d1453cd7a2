; A block's live-in list names a tuple, with a mask that leaves out one of its registers.
; replay: spillway check FILE --llvm 22 --allocator llvm-basic
target triple = "riscv64-linux-gnu"
declare target("riscv.vector.tuple", <vscale x 8 x i8>, 5) @llvm.riscv.tuple.insert.triscv.vector.tuple_nxv8i8_5t.nxv1i64(target("riscv.vector.tuple", <vscale x 8 x i8>, 5), <vscale x 1 x i64>, i32 immarg) #0
define target("riscv.vector.tuple", <vscale x 8 x i8>, 5) @f(target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %v32, target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %v39, <vscale x 8 x float> %v34, target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %v35, target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %p25) #1 {
b0:
  %v36 = load volatile <vscale x 8 x float>, ptr null, align 32
  %v3 = call target("riscv.vector.tuple", <vscale x 8 x i8>, 5) @llvm.riscv.tuple.insert.triscv.vector.tuple_nxv8i8_5t.nxv1i64(target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %v32, <vscale x 1 x i64> zeroinitializer, i32 0)
  switch i32 1, label %b5 [
    i32 15000, label %b21
    i32 14000, label %b21
    i32 13000, label %b21
    i32 12000, label %b21
    i32 11000, label %b21
    i32 2000, label %b13
    i32 9000, label %b13
    i32 8000, label %b13
    i32 3000, label %b21
    i32 4000, label %b21
    i32 5000, label %b21
  ]
b5:
  br label %b13
b13:
  %p24 = phi target("riscv.vector.tuple", <vscale x 8 x i8>, 5) [ zeroinitializer, %b5 ], [ %v3, %b0 ], [ %v3, %b0 ], [ %v3, %b0 ]
  %v17 = callbr { target("riscv.vector.tuple", <vscale x 8 x i8>, 5), target("riscv.vector.tuple", <vscale x 8 x i8>, 5) } asm sideeffect "# $0 $1 $2 $3 $4", "=&^vr,=^vr,^vr,^vr,^vr,!i,!i"(<vscale x 8 x float> %v34, target("riscv.vector.tuple", <vscale x 8 x i8>, 5) zeroinitializer, <vscale x 8 x float> zeroinitializer)
          to label %b14 [label %b21, label %b21]
b14:
  store target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %v35, ptr null, align 64
  br label %b21
b21:
  %p30 = phi target("riscv.vector.tuple", <vscale x 8 x i8>, 5) [ %v3, %b0 ], [ poison, %b13 ], [ poison, %b13 ], [ %p24, %b14 ], [ %v3, %b0 ], [ %v3, %b0 ], [ %v3, %b0 ], [ %v3, %b0 ], [ %v3, %b0 ], [ %v3, %b0 ], [ %v3, %b0 ]
  store target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %p30, ptr null, align 64
  ret target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %p25
}
attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { "target-features"="+v" }
