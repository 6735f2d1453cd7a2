; At -O0, LLVM 22 gives r16 to an instruction that cannot encode it. In the object file, vmovq
; writes rax, and the load reads r16. That was seen by disassembly, since it takes APX to run.
; replay: spillway check FILE --llvm 22 --allocator llvm-fast
target triple = "x86_64-linux-gnu"
define preserve_allcc double @f() #0 {
b0:
  %v1 = bitcast double 0.000000e+00 to i64
  %v2 = getelementptr i8, ptr null, i64 %v1
  %v4 = load volatile i32, ptr %v2, align 4
  br label %b8
b8:
  ret double 0.000000e+00
}
attributes #0 = { "target-features"="+avx2,+egpr" }
