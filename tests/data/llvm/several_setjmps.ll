; The first setjmp is not on every path, and a later one needs a slot.
target triple = "x86_64-linux-gnu"
define i8 @f(ptr %base, i8 %a74, ptr %a77, i64 %v55, i8 %v75, i8 %v56221) {
b0:
  %v67 = load i8, ptr null, align 1
  %v72 = load volatile i8, ptr null, align 1
  indirectbr ptr null, [label %b1, label %b2, label %b2]
b1:
  %v9 = call i32 null(ptr null) #0
  br label %b2
b2:
  indirectbr ptr null, [label %b15, label %b54]
b15:
  %v25 = sext i8 %v72 to i32
  %v26 = icmp ugt i32 1, %v25
  %v27 = select i1 %v26, ptr blockaddress(@f, %b54), ptr null
  indirectbr ptr %v27, [label %b23, label %b54, label %b28]
b23:
  %v42 = call i32 null(ptr null)
  %v45 = or i8 %v67, %a74
  br label %b28
b28:
  %p59 = phi i8 [ 0, %b15 ], [ %v45, %b23 ]
  %v47 = icmp ne i8 %p59, %v75
  %v48 = select i1 %v47, ptr blockaddress(@f, %b54), ptr null
  indirectbr ptr %v48, [label %b46, label %b54]
b46:
  %v50 = call i32 null(ptr null)
  store ptr %a77, ptr %base, align 8
  br label %b54
b54:
  %v562211 = trunc i64 %v55 to i8
  ret i8 %v562211
  uselistorder label %b54, { 0, 1, 2, 4, 3 }
}
uselistorder ptr blockaddress(@f, %b54), { 1, 0 }
attributes #0 = { returns_twice }
