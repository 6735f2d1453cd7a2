; llc crashes on a store of a tuple of vectors next to another store.
; replay: spillway fuzz --replay FILE --llvm 22 --allocator llvm-greedy --target riscv64
target triple = "riscv64-linux-gnu"
define fastcc i64 @f() #0 {
b0:
  store target("riscv.vector.tuple", <vscale x 8 x i8>, 4) zeroinitializer, ptr null, align 32
  store i64 0, ptr null, align 4
  ret i64 0
}
attributes #0 = { "target-features"="+m,+a,+f,+d,+c,+v,+zbb,+zfh,+zvfh" }
