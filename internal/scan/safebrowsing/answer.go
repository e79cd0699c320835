package safebrowsing

import (
	"errors"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
)

// Field numbers in google/security/safebrowsing/v5/safebrowsing.proto.
const (
	responseFullHashes, responseCacheDuration protowire.Number = 1, 2
	fullHashHash, fullHashDetails             protowire.Number = 1, 2
	detailThreatType, detailAttributes        protowire.Number = 1, 2
)

var errMalformed = errors.New("the answer is not a SearchHashesResponse")

// An answer is a SearchHashesResponse, less the details that are not to be enforced.
type answer struct {
	threats  []threat
	cacheFor time.Duration
}

func decodeAnswer(message []byte) (answer, error) {
	fields, err := decodeFields(message)
	if err != nil {
		return answer{}, err
	}
	var result answer
	for _, f := range fields {
		switch f.number {
		case responseFullHashes:
			threats, err := decodeFullHash(f.bytes)
			if err != nil {
				return answer{}, err
			}
			result.threats = append(result.threats, threats...)
		case responseCacheDuration:
			var duration durationpb.Duration
			if proto.Unmarshal(f.bytes, &duration) != nil {
				return answer{}, errMalformed
			}
			result.cacheFor = duration.AsDuration()
		}
	}
	return result, nil
}

func decodeFullHash(message []byte) ([]threat, error) {
	fields, err := decodeFields(message)
	if err != nil {
		return nil, err
	}
	var hash []byte
	var threats []threat
	for _, f := range fields {
		switch f.number {
		case fullHashHash:
			hash = f.bytes
		case fullHashDetails:
			kind, enforce, err := decodeDetail(f.bytes)
			if err != nil {
				return nil, err
			}
			if enforce {
				threats = append(threats, threat{kind: kind})
			}
		}
	}
	if len(hash) != len(fullHash{}) {
		return nil, errMalformed
	}
	for i := range threats {
		threats[i].hash = fullHash(hash)
	}
	return threats, nil
}

// decodeDetail enforces no detail that has an attribute: CANARY is a trial, FRAME_ONLY
// is not about links, and the definition says to disregard a detail with any other.
func decodeDetail(message []byte) (kind threatType, enforce bool, err error) {
	fields, err := decodeFields(message)
	hasAttribute := false
	for _, f := range fields {
		switch f.number {
		case detailThreatType:
			kind = threatType(f.varint)
		case detailAttributes:
			// They may come one by one, or packed into bytes.
			hasAttribute = hasAttribute || f.wireType == protowire.VarintType || len(f.bytes) > 0
		}
	}
	return kind, !hasAttribute && kind.suspicion() != "", err
}

type field struct {
	number   protowire.Number
	wireType protowire.Type
	varint   uint64
	bytes    []byte
}

func decodeFields(message []byte) ([]field, error) {
	var fields []field
	for len(message) > 0 {
		number, wireType, n := protowire.ConsumeTag(message)
		if n < 0 {
			return nil, errMalformed
		}
		message = message[n:]
		f := field{number: number, wireType: wireType}
		switch wireType {
		case protowire.VarintType:
			f.varint, n = protowire.ConsumeVarint(message)
		case protowire.BytesType:
			f.bytes, n = protowire.ConsumeBytes(message)
		default:
			n = protowire.ConsumeFieldValue(number, wireType, message)
		}
		if n < 0 {
			return nil, errMalformed
		}
		fields = append(fields, f)
		message = message[n:]
	}
	return fields, nil
}
