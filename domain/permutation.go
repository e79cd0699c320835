package domain

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
)

// An ID numbers a generated code. IDs are handed out in order; their codes are not guessable from each other.
type ID uint64

const (
	codeAlphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	codeLength   = 7
	highHalf     = 62 * 62 * 62
	lowHalf      = 62 * 62 * 62 * 62
	rounds       = 10

	// IDSpace is the number of generated codes: 62^7.
	IDSpace ID = highHalf * lowHalf
)

// A PermutationKey is 32 secret bytes, in hexadecimal.
type PermutationKey string

// A Permutation maps each ID to its own code. The mapping is part of the
// stored format: another one would run into codes already issued.
type Permutation struct {
	cipher cipher.Block
}

// NewPermutation makes the permutation that the key selects.
func NewPermutation(key PermutationKey) (Permutation, error) {
	raw, err := hex.DecodeString(string(key))
	if err != nil || len(raw) != 32 {
		return Permutation{}, errors.New("the permutation key is not 32 bytes in hexadecimal")
	}
	block, err := aes.NewCipher(raw)
	if err != nil {
		return Permutation{}, fmt.Errorf("use the permutation key: %w", err)
	}
	return Permutation{cipher: block}, nil
}

// Code gives the code of an ID below IDSpace.
func (p Permutation) Code(id ID) Code {
	n := p.shuffle(uint64(id), highHalf, lowHalf)
	var code [codeLength]byte
	for i := codeLength - 1; i >= 0; i-- {
		code[i] = codeAlphabet[n%62]
		n /= 62
	}
	return Code(code[:])
}

// shuffle is a Feistel network over [0, highs*lows). Each step adds to one half
// a value that depends only on the other, so each step can be undone.
func (p Permutation) shuffle(n, highs, lows uint64) uint64 {
	high, low := n/lows, n%lows
	for round := uint64(0); round < rounds; round += 2 {
		high = (high + p.mix(round, low)%highs) % highs
		low = (low + p.mix(round+1, high)%lows) % lows
	}
	return high*lows + low
}

func (p Permutation) mix(round, half uint64) uint64 {
	var block [aes.BlockSize]byte
	binary.BigEndian.PutUint64(block[:8], round)
	binary.BigEndian.PutUint64(block[8:], half)
	p.cipher.Encrypt(block[:], block[:])
	return binary.BigEndian.Uint64(block[:8])
}
