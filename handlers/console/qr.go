package console

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"github.com/boombuler/barcode/qr"

	"linkledger/domain"
)

const (
	// quietZone is the white border, in modules, that scanners need.
	quietZone    = 4
	modulePixels = 24
)

// A symbol is a QR code: its width in modules, with the border, and the dark ones.
type symbol struct {
	width int
	dark  []image.Point
}

func newSymbol(text string) (symbol, error) {
	code, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		return symbol{}, err
	}
	size := code.Bounds().Dx()
	made := symbol{width: size + 2*quietZone}
	for y := range size {
		for x := range size {
			if red, _, _, _ := code.At(x, y).RGBA(); red == 0 {
				made.dark = append(made.dark, image.Pt(x+quietZone, y+quietZone))
			}
		}
	}
	return made, nil
}

func (s *server) qrCode(render func(symbol) (file, error)) idHandler[domain.Code] {
	return func(ctx context.Context, r *request, code domain.Code) (reply, error) {
		if _, err := s.Queries.Link(ctx, r.caller, code); err != nil {
			return nil, err
		}
		made, err := newSymbol(s.shortURL(code))
		if err != nil {
			return nil, err
		}
		picture, err := render(made)
		picture.name = s.fileName(code) + picture.name
		return picture, err
	}
}

// svgStart takes the width. It draws the white square, and opens the path of the dark modules.
const svgStart = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %[1]d" shape-rendering="crispEdges">` +
	`<path fill="#fff" d="M0 0h%[1]dv%[1]dH0z"/><path d="`

func qrSVG(code symbol) (file, error) {
	body := fmt.Appendf(nil, svgStart, code.width)
	for _, module := range code.dark {
		body = fmt.Appendf(body, "M%d %dh1v1h-1z", module.X, module.Y)
	}
	return file{name: ".svg", contentType: "image/svg+xml", body: append(body, `"/></svg>`...)}, nil
}

func qrPNG(code symbol) (file, error) {
	side := code.width * modulePixels
	picture := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{color.White, color.Black})
	for _, module := range code.dark {
		square := image.Rect(0, 0, modulePixels, modulePixels).Add(module.Mul(modulePixels))
		draw.Draw(picture, square, image.Black, image.Point{}, draw.Src)
	}
	var body bytes.Buffer
	err := png.Encode(&body, picture)
	return file{name: ".png", contentType: "image/png", body: body.Bytes()}, err
}
