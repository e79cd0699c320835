package console

import (
	"context"

	"linkledger/domain"
	"linkledger/handlers/internal/qrcode"
)

func (s *server) showQRCodeSVG(ctx context.Context, r *request, code domain.Code) (reply, error) {
	return s.qrCode(ctx, r, code, qrcode.SVG)
}

func (s *server) showQRCodePNG(ctx context.Context, r *request, code domain.Code) (reply, error) {
	return s.qrCode(ctx, r, code, qrcode.PNG)
}

func (s *server) qrCode(ctx context.Context, r *request, code domain.Code, format qrcode.Format) (reply, error) {
	shortURL, err := s.Queries.PrintableURL(ctx, r.caller, code)
	if err != nil {
		return nil, err
	}
	picture, err := qrcode.Draw(shortURL, format, 0)
	name := s.fileName(code) + "." + string(format)
	return file{name: name, contentType: picture.ContentType, body: picture.Bytes}, err
}
