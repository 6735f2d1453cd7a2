; A volatile load looks like a folded form of the instruction before it.
; replay: spillway check FILE --llvm 22 --allocator llvm-basic
target triple = "x86_64-linux-gnu"
define preserve_mostcc double @f(ptr %base, i1 %v1) {
b0:
  %v37 = load double, ptr null, align 8
  %v39 = load ptr, ptr %base, align 8
  br i1 %v1, label %b3, label %b4
b3:
  %v6 = call ptr null(double 0.000000e+00)
  store double %v37, ptr null, align 8
  %v7 = ptrtoint ptr %v6 to i64
  %v8 = bitcast i64 %v7 to double
  %v9 = load volatile double, ptr %base, align 8
  br label %b4
b4:
  %p12 = phi double [ %v8, %b3 ], [ %v37, %b0 ]
  %p13 = phi ptr [ %v6, %b3 ], [ %v39, %b0 ]
  store volatile double %p12, ptr null, align 8
  store ptr %p13, ptr null, align 8
  ret double 0.000000e+00
}
