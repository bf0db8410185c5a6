package scan

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const ones, highs = 0x0101010101010101, 0x8080808080808080

// An Octet is eight bytes of text that are tested at once, the first lowest.
// The few loops that see every byte of a log use it.
type Octet uint64

// OctetAt returns the eight bytes from text[at] on.
func OctetAt(text string, at int) Octet {
	// Slicing the string would cost more than the tests themselves.
	_, _ = text[at], text[at+7]
	return Octet(binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), at))[:]))
}

// FirstOctet returns the first eight bytes of text, with zeros after a shorter one.
func FirstOctet(text string) (o Octet) {
	if len(text) >= 8 {
		return OctetAt(text, 0)
	}
	for i := range len(text) {
		o |= Octet(text[i]) << (8 * i)
	}
	return o
}

// LastOctet returns the last eight bytes of text, with zeros before a shorter one.
func LastOctet(text string) Octet {
	return FirstOctet(text[max(len(text)-8, 0):]) << (8 * max(8-len(text), 0))
}

// Between marks the bytes from low to high, which must be ASCII.
func (o Octet) Between(low, high byte) Marks {
	ascii := o &^ highs
	return Marks((ascii + Octet(0x80-low)*ones) &^ (ascii + Octet(0x7f-high)*ones) &^ o & highs)
}

// Marks has the high bit set in some bytes of an Octet.
type Marks uint64

// First returns the position of the first marked byte.
func (m Marks) First() int { return bits.TrailingZeros64(uint64(m)) / 8 }

// Rest returns the marks after the first.
func (m Marks) Rest() Marks { return m & (m - 1) }

// Others marks the bytes that m does not.
func (m Marks) Others() Marks { return m ^ highs }

// Zeroed returns the octet with each digit replaced by '0'.
func (o Octet) Zeroed() Octet {
	x := o ^ '0'*ones // Digits are now the bytes below ten.
	others := ((x&^highs + (0x80-10)*ones) | x) & highs
	return x&(others|(others-others>>7)) ^ '0'*ones
}
