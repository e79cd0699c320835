package api

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"linkledger/domain"
	"linkledger/handlers/internal/qrcode"
)

const minQRSize, maxQRSize = 64, 2048

func (s *server) getQRCode(ctx context.Context, r request) (response, error) {
	code, codeErr := r.code()
	format, formatErr := r.qrFormat()
	size, sizeErr := r.qrSize()
	if err := cmp.Or(codeErr, formatErr, sizeErr); err != nil {
		return response{}, err
	}
	shortURL, err := s.Queries.PrintableURL(ctx, r.caller, code)
	if err != nil {
		return response{}, err
	}
	picture, err := qrcode.Draw(shortURL, format, size)
	return okResponse(picture), err
}

func (r request) qrFormat() (qrcode.Format, error) {
	format := cmp.Or(qrcode.Format(r.parameter("format")), qrcode.PNG)
	if format != qrcode.PNG && format != qrcode.SVG {
		return "", domain.InvalidValue("format", "must be png or svg")
	}
	return format, nil
}

// qrSize gives 0 if none is asked for.
func (r request) qrSize() (int, error) {
	if r.parameter("size") == "" {
		return 0, nil
	}
	size, err := strconv.Atoi(r.parameter("size"))
	if err != nil || size < minQRSize || size > maxQRSize {
		return 0, domain.InvalidValue("size", fmt.Sprintf("must be from %d to %d pixels", minQRSize, maxQRSize))
	}
	return size, nil
}
