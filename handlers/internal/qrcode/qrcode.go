// Package qrcode draws the QR codes of the API and the console.
package qrcode

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/boombuler/barcode/qr"

	"linkledger/domain"
)

// A Format is a kind of image. It is also the ending of such a file's name.
type Format string

// The formats.
const (
	PNG Format = "png"
	SVG Format = "svg"
)

const (
	// quietZone is the white border, in modules, that scanners need.
	quietZone = 4
	// modulePixels is for a PNG of no given size.
	modulePixels = 24
)

// An Image is a drawn QR code.
type Image struct {
	ContentType string
	Bytes       []byte
}

// Draw gives the QR code of a text, size pixels wide and high. With a size of 0, an SVG fills whatever holds it, and
// a PNG is large enough for print.
func Draw(text string, format Format, size int) (Image, error) {
	code, err := newSymbol(text)
	switch {
	case err != nil:
		return Image{}, err
	case format == SVG:
		return code.svg(size), nil
	case size == 0:
		return code.png(code.width * modulePixels)
	case size < code.width:
		return Image{}, domain.InvalidValue("size", fmt.Sprintf("must be at least %d for this link", code.width))
	}
	return code.png(size)
}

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

func (s symbol) svg(size int) Image {
	body := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %[1]d"`, s.width)
	if size != 0 {
		body = fmt.Appendf(body, ` width="%d" height="%[1]d"`, size)
	}
	body = fmt.Appendf(body, ` shape-rendering="crispEdges"><path fill="#fff" d="M0 0h%dv%[1]dH0z"/><path d="`, s.width)
	for _, module := range s.dark {
		body = fmt.Appendf(body, "M%d %dh1v1h-1z", module.X, module.Y)
	}
	return Image{ContentType: "image/svg+xml", Bytes: append(body, `"/></svg>`...)}
}

// png gives every module the same whole number of pixels, as scanners expect. What is left over widens the border.
func (s symbol) png(size int) (Image, error) {
	const black = 1
	scale := size / s.width
	margin := (size - scale*s.width) / 2
	picture := image.NewPaletted(image.Rect(0, 0, size, size), color.Palette{color.White, color.Black})
	for _, module := range s.dark {
		for y := range scale {
			for x := range scale {
				picture.SetColorIndex(margin+module.X*scale+x, margin+module.Y*scale+y, black)
			}
		}
	}
	var body bytes.Buffer
	err := png.Encode(&body, picture)
	return Image{ContentType: "image/png", Bytes: body.Bytes()}, err
}
