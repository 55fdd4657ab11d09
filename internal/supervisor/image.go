//go:build linux && (amd64 || arm64)

package supervisor

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// prepareImage gives the virtual clock and seeded random bytes to a program that is about to
// run its first instruction. It returns the address of a system call instruction, or 0 on failure.
func (th *thread) prepareImage() (instruction uint64) {
	t, p := th.tree, th.process
	if th.loadRegisters() != unsafe.Sizeof(th.registers) {
		t.fail(UnsupportedError{p.name() + " is a 32-bit program"})
		return 0
	}
	slots := p.auxiliarySlots(th.registers.stack())
	vdso, _ := loadVDSO() // New has checked it
	kernelVDSO, found := load[uint64](p, slots[auxVDSO])
	if !found {
		return 0 // it has been killed, or openMemory has failed
	}
	if address, found := load[uint64](p, slots[auxRandom]); found {
		p.write(address, p.random.next(16))
	}
	instruction = kernelVDSO + vdso.instruction
	store(p, slots[auxVDSO], th.mapClock(instruction))
	return instruction
}

// auxiliarySlots returns where each value of the auxiliary vector lies, by key.
func (p *process) auxiliarySlots(stack uint64) map[uint64]uint64 {
	var words [512]uint64
	var first, count uint64
	word := func(address uint64) uint64 {
		if address >= first+count {
			clear(words[:])
			first, count = address, uint64(readAt(p.memory, bytesOf(&words), address))
		}
		return words[(address-first)/8]
	}
	// The stack holds the number of arguments, their addresses, 0, those of the environment, and 0.
	address := stack + 8*(word(stack)+2)
	for word(address) != 0 {
		address += 8
	}
	slots := map[uint64]uint64{}
	for address += 8; word(address) != auxEnd; address += 16 {
		slots[word(address)] = address + 8
	}
	return slots
}

// mapClock maps the clock into the program, and returns the address of its vDSO. A program of
// another user cannot open the clock. It gets no vDSO, so that each reading is a system call.
func (th *thread) mapClock(instruction uint64) uint64 {
	const readWrite, noFile = unix.PROT_READ | unix.PROT_WRITE, ^uint64(0)
	mmap := func(address, protection, flags, fd uint64) bool {
		offset := address - dataAddress
		return th.inject(instruction, unix.SYS_MMAP, address, partBytes, protection, flags|unix.MAP_FIXED_NOREPLACE, fd, offset) == int64(address)
	}
	const belowStack = 256 // a new stack has room there
	path := th.registers.stack() - belowStack
	th.process.write(path, cString(ownFile(int(th.tree.clock.file.Fd()))))
	fd := th.inject(instruction, unix.SYS_OPENAT, currentFolder, path, unix.O_RDWR)
	if fd >= 0 {
		defer th.inject(instruction, unix.SYS_CLOSE, uint64(fd))
	}
	switch {
	case fd >= 0 && mmap(dataAddress, readWrite, unix.MAP_SHARED, uint64(fd)):
		if mmap(codeAddress, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE, uint64(fd)) {
			return codeAddress
		}
	case !mmap(dataAddress, readWrite, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, noFile) && th.state != dying:
		th.tree.fail(UnsupportedError{fmt.Sprintf("%s needs the address %#x, where the virtual clock goes", th.process.name(), dataAddress)})
	}
	return 0
}
