package services

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// nginxConfig takes the server's address and nginx's own. It keeps one connection alive, so that requests share it.
const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  upstream behind { server %s; keepalive 1; }
  server {
    listen %s;
    proxy_http_version 1.1;
    proxy_set_header Connection "";
    proxy_set_header Host $host;
    proxy_set_header X-Forwarded-For $remote_addr;
    proxy_request_buffering off;
    location / { proxy_pass http://behind; }
  }
}
`

// StartNginx puts a proxy in front of a server until the test ends, and gives its address.
func StartNginx(t testing.TB, behind string) string {
	t.Helper()
	program := setting(t, "LINKLEDGER_TEST_NGINX")
	dir, address := t.TempDir(), FreeAddress(t)
	config := filepath.Join(dir, "nginx.conf")
	check(t, os.WriteFile(config, fmt.Appendf(nil, nginxConfig, behind, address), 0o600))

	runUntilTheEnd(t, "nginx", address, program, "-p", dir, "-c", config, "-e", "stderr")
	return address
}
