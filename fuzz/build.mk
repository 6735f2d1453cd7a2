TOOL_SOURCES += $(call sources,fuzz/gen)
