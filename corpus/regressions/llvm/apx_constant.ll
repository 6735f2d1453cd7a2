; MOV32ri64 gets r16, which its description forbids and its expansion takes.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "x86_64-linux-gnu"
define i64 @f(ptr %base, { i64, i64 } %v11, i64 %v79, i64 %v14, i64 %v76, i64 %v13) #0 {
b0:
  %v19 = call { i64, i64, i64 } asm "# $0 $1 $2 $3", "={rdi},={rdx},={r14},{rsi}"(i64 0)
  %v21 = extractvalue { i64, i64, i64 } %v19, 1
  store i64 %v21, ptr null, align 4
  %v29 = call { i64, i64, i64 } asm sideeffect "# $0 $1 $2", "={rax},=r,=r"()
  callbr void asm sideeffect "# $0 $1", "r,{r10},!i"(i64 0, i64 0)
          to label %b32 [label %b57]
b32:
  store i64 %v79, ptr null, align 4
  call void asm sideeffect "# $0 $1 $2", "r,{rax},r"(i64 0, i64 0, i64 %v14)
  %v38 = call { i64, i64 } asm sideeffect "# $0 $1 $2", "={rsi},={rdi},r"(i64 %v76)
  br label %b57
b57:
  %p68 = phi i64 [ 1, %b32 ], [ %v13, %b0 ]
  store i64 %p68, ptr %base, align 4
  ret i64 0
}
attributes #0 = { "target-features"="+egpr" }
