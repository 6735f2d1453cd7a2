; At a landing pad, LLVM 22's fast allocator leaves out a reload into a register that the unwinder
; sets. The handler passes on the exception's address in place of its zero.
; replay: spillway check FILE --llvm 22 --allocator llvm-fast
; wrong with -O0, right with -O2
target triple = "aarch64-linux-gnu"
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define void @throws() noinline uwtable {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @is_wrong(i64 %value) noinline {
  %wrong = icmp ne i64 %value, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}

define i32 @f(i64 %zero) noinline uwtable personality ptr @__gxx_personality_v0 {
start:
  invoke void @throws() to label %calm unwind label %handler
calm:
  ret i32 2
handler:
  %caught = landingpad { ptr, i32 } catch ptr null
  %status = call i32 @is_wrong(i64 %zero)
  ret i32 %status
}

define i32 @main() {
  %status = call i32 @f(i64 0)
  ret i32 %status
}
