; MUL8r writes both al and ax, and here it is not paired with the source's.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "x86_64-linux-gnu"
define i64 @f(ptr %base, i8 %a22) personality ptr null {
b0:
  %v19 = load volatile i64, ptr null, align 4
  %v21 = load i16, ptr null, align 2
  %v25 = load i64, ptr null, align 4
  %v27 = load i64, ptr %base, align 4
  %v29 = load volatile i16, ptr null, align 2
  %v34 = load volatile i8, ptr null, align 1
  %v35 = load i16, ptr null, align 2
  %v36 = load i8, ptr null, align 1
  %v42 = load volatile i8, ptr null, align 1
  %v43 = load volatile i16, ptr null, align 2
  %v44 = load i16, ptr null, align 2
  %v47 = load i8, ptr null, align 1
  %v5 = invoke i16 null(i16 0, i64 0, i16 0)
          to label %b2 unwind label %b3
b2:
  %v6 = mul i8 %a22, %a22
  %v9 = invoke i8 null()
          to label %b8 unwind label %b3
b8:
  store i64 %v25, ptr null, align 4
  store i64 %v27, ptr %base, align 4
  store volatile i16 %v29, ptr null, align 2
  store i64 %v19, ptr null, align 4
  store i16 %v21, ptr null, align 2
  store volatile i8 %v34, ptr null, align 1
  store i16 %v35, ptr null, align 2
  store i8 %v36, ptr null, align 1
  store volatile i8 %v42, ptr null, align 1
  store volatile i16 %v43, ptr null, align 2
  store i16 %v44, ptr null, align 2
  store i8 %v47, ptr null, align 1
  br label %b10
b3:
  %p13 = phi i8 [ 0, %b0 ], [ %v6, %b2 ]
  %p15 = phi i64 [ 0, %b0 ], [ -2, %b2 ]
  %v4 = landingpad { ptr, i32 }
          catch ptr null
  br label %b10
b10:
  %p16 = phi i8 [ %v9, %b8 ], [ %p13, %b3 ]
  %p18 = phi i64 [ 0, %b8 ], [ %p15, %b3 ]
  store i64 %v19, ptr %base, align 4
  store i16 %v29, ptr null, align 2
  store volatile i64 %v27, ptr null, align 4
  store i64 %v25, ptr null, align 4
  store i8 %p16, ptr null, align 1
  store volatile i8 %v47, ptr null, align 1
  store volatile i16 %v44, ptr null, align 2
  store i16 %v43, ptr null, align 2
  store volatile i8 %v42, ptr null, align 1
  store i64 %p18, ptr null, align 4
  store volatile i8 %v36, ptr null, align 1
  store i16 %v35, ptr null, align 2
  store volatile i8 %v34, ptr null, align 1
  store i16 %v21, ptr null, align 2
  ret i64 0
}
