; The result of an invoke goes into one lane of a tuple, whose other lane the landing pad needs.
; LLVM 22's greedy spills the tuple after the call, so the handler reloads a slot that was never
; written.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
; wrong with -O2, right with -O0
target triple = "aarch64-linux-gnu"
@seen = dso_local global <2 x double> zeroinitializer
@other = dso_local global <2 x double> zeroinitializer
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define void @throws() noinline uwtable {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

declare <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8>, <16 x i8>, <16 x i8>, <16 x i8>, <16 x i8>)

define void @f(ptr %callee) noinline uwtable personality ptr @__gxx_personality_v0 {
start:
  %result = invoke preserve_allcc <16 x i8> %callee() to label %returned unwind label %handler
returned:
  %table = call <16 x i8> @llvm.aarch64.neon.tbl4.v16i8(<16 x i8> zeroinitializer, <16 x i8> %result, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer)
  %entry = bitcast <16 x i8> %table to <2 x double>
  invoke aarch64_vector_pcs void %callee(<2 x double> zeroinitializer, <2 x double> zeroinitializer, <2 x double> zeroinitializer, <2 x double> zeroinitializer, <2 x double> zeroinitializer, <2 x double> zeroinitializer, <2 x double> zeroinitializer, <2 x double> zeroinitializer, <2 x double> zeroinitializer)
      to label %done unwind label %handler
handler:
  %second = phi <2 x double> [ zeroinitializer, %start ], [ %entry, %returned ]
  %first = phi <2 x double> [ <double 1.0, double 1.0>, %start ], [ zeroinitializer, %returned ]
  %caught = landingpad { ptr, i32 } catch ptr null
  invoke void %callee(<2 x double> zeroinitializer, <2 x double> zeroinitializer) to label %done unwind label %last
last:
  %again = landingpad { ptr, i32 } catch ptr null
  store volatile <2 x double> %first, ptr @seen
  store volatile <2 x double> %second, ptr @other
  br label %done
done:
  ret void
}

define i32 @main() {
  call void @f(ptr @throws)
  %seen = load volatile double, ptr @seen
  %wrong = fcmp une double %seen, 1.0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
