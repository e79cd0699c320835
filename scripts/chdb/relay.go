//go:build linux

package main

import (
	"context"
	"io"
	"net"
)

// engineHost is where the engine itself listens, on the same ports.
const engineHost = "127.0.0.2"

// relay stands between clients and one of the engine's ports. The engine aborts if a connection
// is reset at the wrong moment, as one is when its client is killed, so it is only ever shown a clean end.
func relay(ctx context.Context, port string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+port)
	if err != nil {
		return err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go carry(ctx, client, engineHost+":"+port)
		}
	}()
	return nil
}

// carry ignores errors: each only means that one side has gone.
func carry(ctx context.Context, client net.Conn, address string) {
	defer client.Close()
	engine, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return
	}
	defer engine.Close()
	go func() {
		_, _ = io.Copy(engine, client)
		if tcp, ok := engine.(*net.TCPConn); ok {
			_ = tcp.CloseWrite()
		}
	}()
	_, _ = io.Copy(client, engine)
	_, _ = io.Copy(io.Discard, engine) // Closing with anything unread would be a reset.
}
