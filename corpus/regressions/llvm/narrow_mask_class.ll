; The class for masks of one bit holds, and spills, sixteen.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "x86_64-linux-gnu"
define preserve_mostcc <4 x i1> @f(<4 x i1> %a90) #0 {
b0:
  %v22 = insertelement <4 x i1> %a90, i1 true, i64 0
  store <4 x i1> %v22, ptr null, align 1
  %v47 = insertelement <4 x i1> %v22, i1 false, i64 0
  ret <4 x i1> %v47
}
attributes #0 = { "target-features"="+avx512f" }
