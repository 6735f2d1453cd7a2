; A zero vector is folded as a load from the constant pool, which does not say what it reads.
; replay: spillway check FILE --llvm 22 --allocator llvm-pbqp
target triple = "x86_64-linux-gnu"
define i32 @f(ptr %base, i16 %a52, i16 %a55, <4 x i32> %a59, i32 %a60) #0 personality ptr null {
b0:
  %v54 = load i32, ptr %base, align 4
  %v58 = load i32, ptr null, align 4
  %v9 = invoke i32 null(i16 %a52, i32 %v54, i16 0, i16 0, <4 x i32> zeroinitializer, <4 x i32> zeroinitializer, i32 0, i16 0, <4 x i32> zeroinitializer, i32 0, i32 0, i16 0, i32 0, i32 %v58)
          to label %b2 unwind label %b3
b2:
  %v11 = zext i16 0 to i32
  %v17 = call i32 null(i32 %v58, i32 0, i32 0, <4 x i32> zeroinitializer, i32 0, i16 0, i16 0, <4 x i32> zeroinitializer, <4 x i32> zeroinitializer)
  br label %b16
b16:
  %v18 = sext i16 0 to i32
  %v19 = insertelement <4 x i32> %a59, i32 0, i32 0
  %v22 = icmp slt i32 0, 1
  br i1 %v22, label %b24, label %b23
b23:
  %v25 = insertelement <4 x i32> zeroinitializer, i32 0, i32 0
  br label %b26
b3:
  %v4 = landingpad { ptr, i32 }
          catch ptr null
  br label %b26
b24:
  store i16 %a52, ptr null, align 2
  br label %b26
b26:
  %p45 = phi i32 [ %v11, %b23 ], [ %v54, %b3 ], [ 0, %b24 ]
  %p46 = phi i32 [ %v18, %b23 ], [ %a60, %b3 ], [ %a60, %b24 ]
  %p49 = phi i16 [ 0, %b23 ], [ %a55, %b3 ], [ 0, %b24 ]
  %p50 = phi <4 x i32> [ %v19, %b23 ], [ zeroinitializer, %b3 ], [ zeroinitializer, %b24 ]
  store volatile i32 %p45, ptr null, align 4
  store i32 %p46, ptr null, align 4
  store <4 x i32> zeroinitializer, ptr %base, align 16
  store volatile i16 %p49, ptr null, align 2
  store <4 x i32> %p50, ptr null, align 16
  ret i32 0
}
attributes #0 = { "target-features"="+sse4.2" }
