package protocol

const crcPolynomial = 0x1021

// crcTables[n][b] is the CRC remainder of byte b followed by n zero bytes,
// which lets CRC16 take eight bytes a round. With the usual single table,
// `isaac-sim test battery-cycle` takes 15% more CPU.
var crcTables = func() (tables [8][256]uint16) {
	for b := range 256 {
		crc := uint16(b) << 8
		for n := range tables {
			for range 8 {
				crc = crc<<1 ^ crcPolynomial*(crc>>15)
			}
			tables[n][b] = crc
		}
	}
	return tables
}()

// CRC16 is CRC-16/CCITT-FALSE (section 1.1).
func CRC16(data []byte) uint16 {
	t := &crcTables
	crc := uint16(0xFFFF)
	for ; len(data) >= 8; data = data[8:] {
		crc = t[7][data[0]^byte(crc>>8)] ^ t[6][data[1]^byte(crc)] ^
			(t[5][data[2]] ^ t[4][data[3]] ^ t[3][data[4]] ^ t[2][data[5]] ^ t[1][data[6]] ^ t[0][data[7]])
	}
	for ; len(data) >= 2; data = data[2:] {
		crc = t[1][data[0]^byte(crc>>8)] ^ t[0][data[1]^byte(crc)]
	}
	if len(data) == 1 {
		crc = crc<<8 ^ t[0][data[0]^byte(crc>>8)]
	}
	return crc
}
