package enrich

import (
	"fmt"
	"strings"
)

const (
	blink         = "AppleWebKit/537.36 (KHTML, like Gecko) "
	webKit        = "AppleWebKit/605.1.15 (KHTML, like Gecko) "
	windowsChrome = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) " + blink + "Chrome/140.0.0.0 Safari/537.36"
)

// ordinaryBrowsers returns agents that people send. The templates are model-written, not taken from traffic.
func ordinaryBrowsers() []string {
	var agents []string
	combine := func(format string, platforms, products []string) {
		for _, platform := range platforms {
			for _, product := range products {
				for _, version := range []string{"109", "128", "141"} {
					agents = append(agents, strings.ReplaceAll(fmt.Sprintf(format, platform, product), "#", version))
				}
			}
		}
	}
	desktops := []string{
		"Windows NT 10.0; Win64; x64",
		"Macintosh; Intel Mac OS X 10_15_7",
		"X11; Linux x86_64",
		"X11; CrOS x86_64 14541.0.0",
	}
	combine(
		"Mozilla/5.0 (%s) "+blink+"Chrome/#.0.0.0 Safari/537.36%s",
		desktops,
		[]string{
			"",
			" Edg/#.0.0.0",
			" OPR/#.0.0.0",
			" Vivaldi/7.1.3570.39",
			" YaBrowser/25.2.0.0",
			" Whale/4.30.291.11",
			" Ddg/#.0.0.0",
		},
	)
	combine(
		"Mozilla/5.0 (%s; rv:#.0) Gecko/%s Firefox/#.0",
		[]string{
			"Windows NT 10.0; Win64; x64",
			"X11; Ubuntu; Linux x86_64",
			"Android 14; Mobile",
			"Android 14; Tablet",
		},
		[]string{"20100101", "#.0"},
	)

	phones := []string{
		"K", "Pixel 9 Pro", "SM-S928B", "Redmi Note 13", "moto g(60)", "CPH2581", "TECNO KI5k", "Infinix X6831",
		"CUBOT X50", "CUBOT_NOTE_7", "Cubot KingKong 9", "HUAWEI VOG-L29", "Nokia G42 5G", "FP5",
	}
	combine("Mozilla/5.0 (Linux; Android 14; %s) "+blink+"%s", phones, []string{
		"Chrome/#.0.0.0 Mobile Safari/537.36",
		"Chrome/#.0.0.0 Mobile Safari/537.36 EdgA/#.0.0.0",
		"Chrome/#.0.0.0 Mobile Safari/537.36 OPR/86.0.0.0",
		"SamsungBrowser/27.0 Chrome/#.0.0.0 Mobile Safari/537.36",
		"Chrome/#.0.0.0 HuaweiBrowser/15.0.4.312 Mobile Safari/537.36",
		"Version/4.0 Chrome/#.0.0.0 Mobile Safari/537.36 XiaoMi/MiuiBrowser/14.22.1-gn",
		"Version/4.0 Chrome/#.0.0.0 UCBrowser/13.7.5.1321 Mobile Safari/537.36",
		"Version/4.0 Chrome/#.0.0.0 Mobile DuckDuckGo/5 Safari/537.36",
	})
	combine(
		"Mozilla/5.0 (Linux; Android 14; %s Build/UP1A.231005.007; wv) "+blink+"Version/4.0 Chrome/#.0.6778.135 "+
			"Mobile Safari/537.36%s",
		phones,
		[]string{
			"",
			" Instagram 361.0.0.46.88 Android (34/14; 420dpi; 1080x2400; Google/google; Pixel 8; shiba; shiba; " +
				"en_GB; 674675155)",
			" [FB_IAB/FB4A;FBAV/494.0.0.55.73;IABMV/1;]",
			" [FB_IAB/Orca-Android;FBAV/488.0.0.59.109;]",
			" trill_380004 JsSdk/1.0 NetType/WIFI Channel/googleplay AppName/musical_ly app_version/38.0.4 " +
				"ByteLocale/en Region/GB BytedanceWebview/d8a21c6",
			" Snapchat/13.21.0.43 (SM-S928B; Android 14; gzip)",
			" [Pinterest/Android]",
			" [LinkedInApp]/4.1.1003",
			" XWEB/1300259 MMWEBSDK/20241103 MMWEBID/6533 MicroMessenger/8.0.55.2780(0x28003737) WeChat/arm64 " +
				"Weixin NetType/WIFI Language/zh_CN ABI/arm64",
			" GSA/15.50.39.29.arm64",
			" Line/14.21.1/IAB",
			" Telegram-Android/11.5.5 (Samsung SM-S928B; Android 14; SDK 34; HIGH)",
			" TwitterAndroid",
			" KAKAOTALK/11.2.3 (INAPP)",
			" NAVER(inapp; search; 2000; 12.9.5)",
		},
	)
	combine(
		"Mozilla/5.0 (%s like Mac OS X) "+webKit+"%s",
		[]string{"iPhone; CPU iPhone OS 18_2", "iPhone; CPU iPhone OS 16_7_10", "iPad; CPU OS 17_7"},
		[]string{
			"Version/18.2 Mobile/15E# Safari/604.1",
			"CriOS/#.0.6778.154 Mobile/15E148 Safari/604.1",
			"FxiOS/#.0 Mobile/15E148 Safari/605.1.15",
			"Version/18.0 EdgiOS/#.0.2903.92 Mobile/15E148 Safari/604.1",
			"GSA/#.0.702467114 Mobile/15E148 Safari/604.1",
			"Mobile/15E#",
			"Mobile/22C152 Instagram #.0.0.35.82 (iPhone15,2; iOS 18_2; en_US; en; scale=3.00; 1179x2556; " +
				"674117118; IABMV/1)",
			"Mobile/22C152 " +
				"[FBAN/FBIOS;FBAV/#.0.0.49.100;FBBV/673456666;FBDV/iPhone15,2;FBMD/iPhone;FBSN/iOS;" +
				"FBSV/18.2;FBSS/3;FBID/phone;FBLC/en_GB;FBOP/5]",
			"Mobile/15E148 musical_ly_#.0.0 JsSdk/2.0 NetType/WIFI Channel/App Store ByteLocale/en Region/US " +
				"isDarkMode/0 WKWebView/1 BytedanceWebview/d8a21c6",
			"Version/18.2 Mobile/15E148 Snapchat/13.#.0.43 (like Safari/8620.1.16.10.11, panda)",
			"Mobile/15E# [Pinterest/iOS]",
			"Mobile/15E148 [LinkedInApp]/9.30.#",
			"Mobile/15E148 MicroMessenger/8.0.#(0x18003637) NetType/WIFI Language/zh_CN",
			"Mobile/15E148 Safari Line/14.#.0",
			"Mobile/15E148 Twitter for iPhone/10.#",
		},
	)
	return agents
}
