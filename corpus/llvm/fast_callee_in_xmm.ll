; At -O0 with AVX-512, LLVM 22 selects no move for this bitcast, so the allocator is given a call
; through a floating-point register. It is encoded as a call through rax, which holds @wrong.
; replay: spillway check FILE --llvm 22 --allocator llvm-fast
; wrong with -O0, right with -O2
target triple = "x86_64-linux-gnu"

define i32 @right() {
  ret i32 0
}

define i32 @wrong() {
  ret i32 1
}

define i32 @f(double %bits) noinline "target-features"="+avx512f" {
  call void asm sideeffect "", "{rax}"(ptr @wrong)
  %address = bitcast double %bits to i64
  %callee = inttoptr i64 %address to ptr
  %status = call i32 %callee()
  ret i32 %status
}

define i32 @main() {
  %address = ptrtoint ptr @right to i64
  %bits = bitcast i64 %address to double
  %status = call i32 @f(double %bits)
  ret i32 %status
}
