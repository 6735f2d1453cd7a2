; The landing pad's value is undefined on one edge, where its register is written after the call.
; replay: spillway check FILE --llvm 14 --allocator llvm-greedy
target triple = "riscv64-linux-gnu"
define i64 @f() personality i32 (...)* undef {
b0:
  invoke void undef()
          to label %b2 unwind label %b3
b2:
  %v5 = add i64 0, undef
  %v8 = invoke i64 undef(i8* null, i8* null, i64 0)
          to label %b7 unwind label %b3
b7:
  br label %b9
b3:
  %p24 = phi i64 [ 0, %b0 ], [ %v5, %b2 ]
  %v4 = landingpad { i8*, i32 }
          catch i8* null
  br label %b9
b9:
  %p25 = phi i64 [ 0, %b7 ], [ %p24, %b3 ]
  ret i64 %p25
}
