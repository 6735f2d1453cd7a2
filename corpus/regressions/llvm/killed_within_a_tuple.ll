; A source dies in one member of a tuple, as the instruction starts the tuple with another.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "aarch64-linux-gnu"
declare <16 x i8> @llvm.aarch64.neon.tbl3.v16i8(<16 x i8>, <16 x i8>, <16 x i8>, <16 x i8>) #0
declare void @g135()
declare <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8>, <16 x i8>, <16 x i8>, <16 x i8>, <16 x i8>) #0
define <16 x i16> @f(ptr %base, i64 %v2, <16 x i8> %v154, i1 %v169) {
b0:
  %v629 = load <16 x i16>, ptr null, align 32
  call void @llvm.memcpy.p0.p0.i64(ptr null, ptr null, i64 %v2, i1 false)
  store volatile <16 x i16> %v629, ptr null, align 32
  store <16 x i16> zeroinitializer, ptr %base, align 32
  %v130 = alloca i8, i64 %v2, align 16
  %v133 = insertelement <16 x i16> %v629, i16 0, i32 0
  call void @g135()
  %v153 = trunc <16 x i16> %v133 to <16 x i8>
  %v157 = call <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8> zeroinitializer, <16 x i8> %v153, <16 x i8> %v154, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer)
  %v158 = zext <16 x i8> %v157 to <16 x i16>
  store volatile <16 x i16> %v158, ptr null, align 32
  br i1 %v169, label %b271, label %b273
b273:
  %v286 = trunc <16 x i16> %v629 to <16 x i8>
  %v287 = call <16 x i8> @llvm.aarch64.neon.tbl3.v16i8(<16 x i8> splat (i8 1), <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> %v286)
  %v288 = sext <16 x i8> %v287 to <16 x i16>
  br label %b271
b271:
  %p568 = phi <16 x i16> [ zeroinitializer, %b273 ], [ %v133, %b0 ]
  %p577 = phi <16 x i16> [ %v288, %b273 ], [ zeroinitializer, %b0 ]
  store volatile <16 x i16> %p568, ptr null, align 32
  store volatile <16 x i16> %p577, ptr null, align 32
  ret <16 x i16> zeroinitializer
}
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1
attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
