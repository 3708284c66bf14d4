package main

import "syscall"

// adviseHugePages asks Linux to back some memory with huge pages, where it does that only on request.
func adviseHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // a kernel without them only costs speed
}
