; Slot colouring overwrites a slot that is reloaded later, on a path where its value is undefined.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "x86_64-linux-gnu"
@data = external global i8
@local = external dso_local global i8
declare ptr @g24(ptr, ptr, ptr, ptr)
declare ptr @g45(ptr)
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64) #0
declare void @g82(ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)
define ptr @f(ptr align 128 dereferenceable(4096) %base, ptr %a216, ptr %a219, ptr %a220, ptr %a221, ptr %a222, ptr %a223) #1 personality ptr @__gxx_personality_v0 {
b0:
  %v217 = load volatile ptr, ptr null, align 8
  %v218 = load volatile ptr, ptr null, align 8
  %v7 = trunc i64 0 to i32
  switch i32 %v7, label %b8 [
    i32 2000, label %b9
    i32 1000, label %b10
  ]
b8:
  %v16 = icmp ne ptr @data, @data
  br i1 %v16, label %b18, label %b17, !prof !0
b17:
  %v19 = ptrtoint ptr null to i64
  %v23 = load volatile ptr, ptr null, align 8
  %v31 = invoke ptr @g24(ptr null, ptr null, ptr null, ptr null)
          to label %b25 unwind label %b26
b25:
  call void asm sideeffect "", "~{rdx},~{rcx},~{r8},~{r9},~{r10},~{r12},~{r13},~{r14},~{r15},~{rbx},~{rax},~{rdi},~{rsi},~{xmm11},~{xmm12},~{xmm13},~{xmm15},~{xmm0},~{xmm1},~{xmm2},~{xmm3},~{xmm4},~{xmm5},~{xmm6},~{xmm7},~{xmm8},~{xmm10}"()
  %v36 = invoke ptr null()
          to label %b35 unwind label %b26
b35:
  %v38 = load volatile ptr, ptr null, align 8
  %v44 = invoke ptr null(ptr null, ptr null, ptr null)
          to label %b43 unwind label %b26
b43:
  %v47 = invoke ptr @g45(ptr null)
          to label %b46 unwind label %b26
b46:
  call void asm sideeffect "", "~{rsi},~{rdx},~{rcx},~{r8},~{r9},~{r10},~{r11},~{r12},~{r13},~{r14},~{r15},~{rbx},~{rax},~{rdi}"()
  br label %b48
b26:
  %p207 = phi ptr [ null, %b17 ], [ null, %b25 ], [ null, %b35 ], [ null, %b43 ], [ null, %b73 ], [ null, %b92 ]
  %p138 = phi ptr [ null, %b17 ], [ null, %b25 ], [ null, %b35 ], [ null, %b43 ], [ null, %b73 ], [ %v97, %b92 ]
  %p139 = phi ptr [ undef, %b17 ], [ undef, %b25 ], [ %v38, %b35 ], [ null, %b43 ], [ null, %b73 ], [ null, %b92 ]
  %p136 = phi ptr [ null, %b17 ], [ null, %b25 ], [ null, %b35 ], [ %a219, %b43 ], [ null, %b73 ], [ null, %b92 ]
  %p141 = phi ptr [ %a223, %b17 ], [ %a223, %b25 ], [ %v36, %b35 ], [ %v36, %b43 ], [ undef, %b73 ], [ undef, %b92 ]
  %v27 = landingpad { ptr, i32 }
          catch ptr null
  %v28 = extractvalue { ptr, i32 } %v27, 1
  %v29 = zext i32 %v28 to i64
  %v30 = inttoptr i64 %v29 to ptr
  %v49 = icmp ne ptr null, @local
  br i1 %v49, label %b9, label %b50, !prof !1
b50:
  call void asm sideeffect "", "~{r15},~{rbx},~{rax},~{rdi},~{rsi},~{rdx},~{rcx},~{r8},~{r9},~{r10},~{r11},~{r12},~{r13},~{r14},~{xmm2},~{xmm3},~{xmm4},~{xmm5},~{xmm6},~{xmm7},~{xmm8},~{xmm9},~{xmm10},~{xmm11},~{xmm12},~{xmm13},~{xmm15},~{xmm0},~{xmm1}"()
  store volatile ptr %p207, ptr null, align 8
  store volatile ptr %p138, ptr null, align 8
  br label %b18
b18:
  br label %b71
b71:
  br i1 false, label %b18, label %b73
b73:
  invoke void @g82(ptr undef, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
          to label %b83 unwind label %b26
b83:
  br label %b90
b90:
  br i1 false, label %b90, label %b92, !prof !2
b92:
  %v96 = srem i64 0, 0
  %v97 = inttoptr i64 %v96 to ptr
  invoke void null(ptr %a220, ptr null)
          to label %b101 unwind label %b26
b101:
  %v102 = ptrtoint ptr %a216 to i64
  %v104 = mul i64 %v102, %v96
  %v105 = inttoptr i64 %v104 to ptr
  call void asm sideeffect "", "~{r15},~{rbx},~{rax},~{rdi},~{rsi},~{rdx},~{rcx},~{r8},~{r11},~{r13},~{xmm15},~{xmm0},~{xmm1},~{xmm2},~{xmm5},~{xmm7},~{xmm9},~{xmm11},~{xmm12},~{xmm14}"()
  %v107 = trunc i64 %v104 to i32
  switch i32 %v107, label %b108 [
    i32 21, label %b71
    i32 20, label %b71
    i32 19, label %b9
    i32 18, label %b90
    i32 17, label %b71
    i32 16, label %b18
    i32 15, label %b109
    i32 14, label %b90
    i32 13, label %b71
    i32 12, label %b9
    i32 11, label %b90
    i32 10, label %b110
    i32 9, label %b109
    i32 8, label %b111
    i32 7, label %b111
    i32 6, label %b112
    i32 5, label %b113
    i32 4, label %b109
    i32 3, label %b71
    i32 2, label %b112
    i32 1, label %b112
  ]
b108:
  br label %b116
b113:
  br label %b116
b109:
  br label %b116
b112:
  br label %b111
b111:
  br label %b116
b48:
  br label %b116
b10:
  br label %b110
b110:
  %p160 = phi ptr [ null, %b101 ], [ %v217, %b10 ]
  br label %b116
b9:
  %p181 = phi ptr [ null, %b0 ], [ %p138, %b26 ], [ %v97, %b101 ], [ %v97, %b101 ]
  %p176 = phi ptr [ %a219, %b0 ], [ %p136, %b26 ], [ null, %b101 ], [ null, %b101 ]
  %p179 = phi ptr [ %a222, %b0 ], [ %v30, %b26 ], [ null, %b101 ], [ null, %b101 ]
  %p183 = phi ptr [ undef, %b0 ], [ %p139, %b26 ], [ null, %b101 ], [ null, %b101 ]
  %p185 = phi ptr [ %a221, %b0 ], [ null, %b26 ], [ null, %b101 ], [ null, %b101 ]
  %p186 = phi ptr [ %a223, %b0 ], [ %p141, %b26 ], [ undef, %b101 ], [ undef, %b101 ]
  %p187 = phi ptr [ @local, %b0 ], [ null, %b26 ], [ null, %b101 ], [ null, %b101 ]
  store volatile ptr null, ptr @data, align 8
  br label %b116
b116:
  %p189 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %v47, %b48 ], [ null, %b110 ], [ null, %b9 ]
  %p190 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %v44, %b48 ], [ %p160, %b110 ], [ null, %b9 ]
  %p196 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ %v97, %b111 ], [ null, %b48 ], [ null, %b110 ], [ %p181, %b9 ]
  %p191 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %a219, %b48 ], [ null, %b110 ], [ %p176, %b9 ]
  %p193 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %v31, %b48 ], [ null, %b110 ], [ null, %b9 ]
  %p194 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %a222, %b48 ], [ null, %b110 ], [ %p179, %b9 ]
  %p195 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %v23, %b48 ], [ null, %b110 ], [ null, %b9 ]
  %p197 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ @data, %b48 ], [ null, %b110 ], [ null, %b9 ]
  %p198 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %v38, %b48 ], [ null, %b110 ], [ %p183, %b9 ]
  %p200 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ @local, %b48 ], [ null, %b110 ], [ %p185, %b9 ]
  %p201 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %v36, %b48 ], [ null, %b110 ], [ %p186, %b9 ]
  %p202 = phi ptr [ null, %b108 ], [ null, %b113 ], [ null, %b109 ], [ null, %b111 ], [ %v218, %b48 ], [ null, %b110 ], [ %p187, %b9 ]
  store volatile ptr null, ptr null, align 8
  %v123 = getelementptr i8, ptr %base, i64 8048
  store volatile ptr %p189, ptr %v123, align 8
  store volatile ptr %p190, ptr %p196, align 8
  store volatile ptr %p191, ptr null, align 8
  store volatile ptr %p194, ptr %base, align 8
  store volatile ptr %p197, ptr null, align 8
  %v130 = getelementptr i8, ptr %p195, i64 1152
  store volatile ptr %p198, ptr %v130, align 8
  store volatile ptr null, ptr null, align 8
  store volatile ptr %p200, ptr %a220, align 8
  store volatile ptr %p201, ptr %a216, align 8
  store volatile ptr %p202, ptr %base, align 8
  ret ptr %p193
}
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { minsize nounwind optsize "target-features"="+avx2,+fma,+bmi,+bmi2,+cx16" }
!0 = !{!"branch_weights", i32 281, i32 128}
!1 = !{!"branch_weights", i32 116, i32 128}
!2 = !{!"branch_weights", i32 29, i32 128}
