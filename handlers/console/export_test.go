package console

// RoutesBehindSignIn lists the method and path of every route that is not public.
func RoutesBehindSignIn() []string {
	var names []string
	for _, route := range new(server).routes() {
		if !route.public {
			names = append(names, route.method+" "+route.path)
		}
	}
	return names
}
