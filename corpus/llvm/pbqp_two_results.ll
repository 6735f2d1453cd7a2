; PBQP gives an unused result of assembly the register of one that is used. The assembly writes 0 to
; the second and then 1 to the first, and the program returns the second.
; replay: spillway check FILE --llvm 22 --allocator llvm-pbqp
; wrong with -regalloc=pbqp, right with -O0
target triple = "aarch64-linux-gnu"
declare <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8>, <16 x i8>, <16 x i8>, <16 x i8>, <16 x i8>)
@bytes = internal global [48 x i8] zeroinitializer, align 16

define internal <2 x i64> @g10(<16 x i8>, <2 x i64> %b) {
  ret <2 x i64> %b
}

define <16 x i8> @f(i1 %v26) {
b0:
  br label %b1
b1:
  %p48 = phi <16 x i8> [ zeroinitializer, %b0 ], [ %v22, %b17 ]
  %p47 = phi <2 x i64> [ zeroinitializer, %b0 ], [ %v23, %b17 ]
  %v3 = bitcast <2 x i64> %p47 to <16 x i8>
  %v2 = call <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8> %p48, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer)
  %v8 = call <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8> %v3, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer)
  %v9 = bitcast <16 x i8> %v8 to <2 x i64>
  %v11 = call <2 x i64> @g10(<16 x i8> %v2, <2 x i64> %v9)
  %v13 = load <48 x i8>, ptr @bytes, align 8
  %v15 = shufflevector <48 x i8> %v13, <48 x i8> undef, <16 x i32> <i32 1, i32 4, i32 7, i32 10, i32 13, i32 16, i32 19, i32 22, i32 25, i32 28, i32 31, i32 34, i32 37, i32 40, i32 43, i32 46>
  %v19 = callbr { <16 x i8>, <2 x i64> } asm sideeffect "", "=w,=w,w,w,w,!i"(<16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer)
          to label %b17 [label %b35]
b17:
  %v22 = extractvalue { <16 x i8>, <2 x i64> } %v19, 0
  %v23 = extractvalue { <16 x i8>, <2 x i64> } %v19, 1
  br i1 %v26, label %b1, label %b27
b27:
  %v30 = callbr { <2 x i64>, <2 x i64>, <16 x i8>, <16 x i8> } asm sideeffect "movi $2.16b, 0; movi $1.16b, 1", "=w,=w,=w,=w,w,w,w,w,w,w,!i,~{x27},~{x28},~{x0},~{x1},~{x3},~{x4},~{x5},~{x7},~{x8},~{x9},~{x11},~{x12},~{x13},~{x14},~{x15},~{v6},~{v7},~{v8},~{v10},~{v11},~{v12},~{v13},~{v14},~{v15},~{v16},~{v18},~{v19},~{v20},~{v22},~{v23},~{v24},~{v25},~{v26},~{v27}"(<16 x i8> %v15, <16 x i8> %v22, <2 x i64> %v23, <2 x i64> %v23, <16 x i8> %v22, <16 x i8> %v22)
          to label %b28 [label %b35]
b28:
  %v34 = extractvalue { <2 x i64>, <2 x i64>, <16 x i8>, <16 x i8> } %v30, 2
  ret <16 x i8> %v34
b35:
  %p49 = phi <16 x i8> [ zeroinitializer, %b27 ], [ %v15, %b1 ]
  ret <16 x i8> %p49
}

define i32 @main() {
  %vector = call <16 x i8> @f(i1 false)
  %byte = extractelement <16 x i8> %vector, i32 0
  %status = zext i8 %byte to i32
  ret i32 %status
}
