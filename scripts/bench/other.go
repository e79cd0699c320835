//go:build !linux

package main

import "log"

func main() { log.Fatal("the benchmark reads /proc and pins processes to cores, so it needs Linux") }
