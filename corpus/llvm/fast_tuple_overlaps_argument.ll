; LLVM 22's fast allocator gives v1 to v8 to a tuple for the landing pad, while v8 to v15 hold an
; argument of the call. The callee's first field is zero, and should be 7.
; replay: spillway check FILE --llvm 22 --allocator llvm-fast
; wrong with -O0, right with -O2
target triple = "riscv64-linux-gnu"
%tuple = type target("riscv.vector.tuple", <vscale x 8 x i8>, 8)
@seen = dso_local global i64 0
declare i32 @__gcc_personality_v0(...)
declare %tuple @llvm.riscv.tuple.insert(%tuple, <vscale x 1 x i64>, i32)
declare <vscale x 1 x i64> @llvm.riscv.tuple.extract(%tuple, i32)

define %tuple @zeros() #0 {
  ret %tuple zeroinitializer
}

define void @note(%tuple %first, %tuple %second) #0 {
  %field = call <vscale x 1 x i64> @llvm.riscv.tuple.extract(%tuple %first, i32 0)
  %lane = extractelement <vscale x 1 x i64> %field, i32 0
  store volatile i64 %lane, ptr @seen
  ret void
}

define %tuple @f(%tuple %given) #0 personality ptr @__gcc_personality_v0 {
start:
  %unused = invoke %tuple @zeros() to label %again unwind label %handler
again:
  invoke void @note(%tuple %given, %tuple zeroinitializer) to label %calm unwind label %handler
calm:
  br label %done
handler:
  %a = phi %tuple [ poison, %start ], [ zeroinitializer, %again ]
  %b = phi %tuple [ zeroinitializer, %start ], [ %given, %again ]
  %c = phi %tuple [ zeroinitializer, %start ], [ zeroinitializer, %again ]
  %caught = landingpad { ptr, i32 } catch ptr null
  %d = call %tuple @llvm.riscv.tuple.insert(%tuple %a, <vscale x 1 x i64> zeroinitializer, i32 0)
  br label %done
done:
  %e = phi %tuple [ zeroinitializer, %calm ], [ %b, %handler ]
  %g = phi %tuple [ zeroinitializer, %calm ], [ %c, %handler ]
  ret %tuple zeroinitializer
}

define i32 @main() #0 {
  %given = call %tuple @llvm.riscv.tuple.insert(%tuple zeroinitializer, <vscale x 1 x i64> splat (i64 7), i32 0)
  %unused = call %tuple @f(%tuple %given)
  %seen = load volatile i64, ptr @seen
  %wrong = icmp ne i64 %seen, 7
  %status = zext i1 %wrong to i32
  ret i32 %status
}

attributes #0 = { noinline "target-features"="+m,+f,+d,+v" }
