package api_test

import (
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/boombuler/barcode/qr"
)

func TestAQRCodeHasTheShortURLAtTheSizeThatWasAskedFor(t *testing.T) {
	t.Parallel()
	s := newService(t)
	link := s.admin.create(object{"url": lunch, "alias": "menu"})
	got := s.admin.expect(http.StatusOK, "GET /links/menu/qr?size=300", nil)
	picture, err := png.Decode(strings.NewReader(got.text))
	if err != nil || got.Header.Get("Content-Type") != "image/png" || picture.Bounds().Dx() != 300 {
		t.Fatalf("the image is %v, %v", got.Header, err)
	}
	want, err := qr.Encode(link.ShortURL, qr.M, qr.Auto)
	if err != nil {
		t.Fatal(err)
	}
	const border = 4
	modules := want.Bounds().Dx()
	scale := 300 / (modules + 2*border)
	start := (300-scale*modules)/2 + scale/2
	for y := range modules {
		for x := range modules {
			drawn, _, _, _ := picture.At(start+x*scale, start+y*scale).RGBA()
			if wanted, _, _, _ := want.At(x, y).RGBA(); drawn != wanted {
				t.Fatalf("the module at %d, %d is wrong", x, y)
			}
		}
	}

	s.admin.expect(http.StatusOK, "GET /links/menu/qr?format=svg&size=64", nil).contains(`<svg `, `width="64"`)
	for _, bad := range []string{"format=gif", "size=63", "size=2049", "size=big"} {
		s.admin.expect(http.StatusUnprocessableEntity, "GET /links/menu/qr?"+bad, nil)
	}
	s.admin.expect(http.StatusNotFound, "GET /links/none/qr", nil)
}
