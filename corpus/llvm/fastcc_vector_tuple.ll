; llc crashes on a copy of a tuple of vectors that fastcc passes.
; replay: spillway fuzz --replay FILE --llvm 22 --allocator llvm-greedy --target riscv64
target triple = "riscv64-linux-gnu"
define fastcc target("riscv.vector.tuple", <vscale x 8 x i8>, 8) @f() #0 {
b0:
  %v8 = tail call fastcc target("riscv.vector.tuple", <vscale x 8 x i8>, 8) null(target("riscv.vector.tuple", <vscale x 8 x i8>, 8) zeroinitializer, target("riscv.vector.tuple", <vscale x 8 x i8>, 8) zeroinitializer, i64 0, i64 0, i64 0, i64 0)
  ret target("riscv.vector.tuple", <vscale x 8 x i8>, 8) %v8
}
attributes #0 = { "target-features"="+v" }
