package sqldb

import "testing"

func TestTheLowestVersion(t *testing.T) {
	for version, refused := range map[string]bool{
		"9.6.24": true, "12.22 (Debian 12.22-1)": true, "": true, "13.0": false, "18beta1": false,
	} {
		if err := checkVersion(version); IsRefusal(err) != refused {
			t.Errorf("version %q gave %v", version, err)
		}
	}
}
