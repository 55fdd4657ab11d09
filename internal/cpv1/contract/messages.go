package contract

import (
	"cmp"
	"slices"

	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// VirtualCable is the endpoint id that the virtual route helper reports.
const VirtualCable = "isaac-sim-virtual-cable"

const (
	virtualDevice     = "isaac-sim-virtual-output"
	virtualDeviceName = "isaac-sim simulated output"
	windowsBuild      = 20348
)

// Ready describes the answer to a request.
func (h Helper) Ready(r Request) (f Fields) {
	f.exact("helper", h.Role)
	f.exactIf(r.Probe || h != Win32Route && h != Win32Output, rule{}, "protocolVersion", cpv1.Version)
	if h.Platform == Win32 {
		f.unchecked("selfTest", r.Probe)
	}
	if h.Role == Output {
		f.output(h, r)
	}
	map[Helper]func(Request){
		DarwinCapture: f.darwinCapture, LinuxCapture: f.linuxCapture, Win32Capture: f.win32Capture, Win32Route: f.win32Route,
		DarwinOutput: f.darwinOutput, LinuxOutput: f.linuxOutput, Win32Output: f.win32Output,
	}[h](r)
	return f
}

// tap adds what macOS and Linux capture share. A live request has the probed format.
func (f *Fields) tap(r Request, activation string) {
	format := cmp.Or(r.Format, CaptureFormat)
	f.exactIf(!r.Probe, anyCount, "sampleRate", format.Rate)
	f.exactIf(!r.Probe, anyCount, "channels", format.Channels)
	f.exact("sampleFormat", "f32le")
	f.exactBools(true, "supportsArming", "supportsCaptureProof")
	if !r.Probe {
		f.exact("armed", true)
		f.exact("state", Armed)
		f.exactBools(false, "originalSuppressed", "tapActive")
		f.exact("activationSignal", activation)
	}
}

func (f *Fields) darwinCapture(r Request) {
	f.tap(r, "duplex_process_io")
	f.exact("supportsDeferredTap", true)
	if !r.Probe {
		f.unchecked("source", "macOS process audio")
		f.unchecked("pids", r.RootPIDs)
	}
}

func (f *Fields) linuxCapture(r Request) {
	f.tap(r, "owned_ingress_capture")
	f.exactBools(true, "supportsDeferredRoute", "supportsProcessScopedRouting", "supportsRollbackProof",
		"supportsPrelinkedIngress", "supportsDynamicProcessStreams", "supportsCrashRecovery")
	f.exact("policyVersion", r.Policy)
	f.exact("routeOwner", "wireplumber-prelink-policy")
	f.exactIf(!r.Probe, rule{}, "routeId", cmp.Or(r.Route, "chatgpt"))
	f.exactIf(r.Probe, rule{}, "policyProbeVerified", r.Probe)
	f.unchecked("source", "Linux PipeWire pre-linked ingress")
	if r.Probe {
		f.checked(including(r.Routes()), "supportedRouteIds", r.Routes())
	} else {
		f.unchecked("supportedRouteIds", r.Routes())
		f.exact("routeOwnershipVerified", false)
	}
}

func (f *Fields) format(demanded bool, format cpv1.Format) {
	f.exactIf(demanded, rule{}, "sampleRate", format.Rate)
	f.exactIf(demanded, rule{}, "channels", format.Channels)
	f.exactIf(demanded, rule{}, "sampleFormat", "f32le")
}

func (f *Fields) win32Capture(r Request) {
	f.exact("backend", "wasapi-process-loopback")
	f.format(true, CaptureFormat)
	f.exact("supportsCaptureProof", true)
	f.exact("supportsSuppression", false)
	f.exactIf(r.Probe, rule{}, "supportsProcessTreeCapture", true)
	f.exactIf(r.Probe, rule{}, "suppressionBoundary", "owned-virtual-endpoint-required")
	f.exactIf(r.Probe, rule{}, "minimumWindowsBuild", windowsBuild)
	if r.Probe {
		f.checked(atLeast(windowsBuild).orAbsent(), "windowsBuild", windowsBuild)
	} else {
		f.unchecked("windowsBuild", windowsBuild)
		f.exact("rootPid", r.RootPIDs[0])
	}
}

// win32Route describes a route helper's Ready. Its live state is checked like a Status.
func (f *Fields) win32Route(r Request) {
	f.exact("backend", "windows-virtual-endpoint-verifier")
	f.exactBools(true, "virtualCableInstalled", "manualAssignmentRequired", "restoreRequired", "standbyPassthroughRequired",
		"supportsCurrentSessionMembershipProof", "supportsEventDrivenMonitoring")
	f.exactBools(false, "routeMutation", "notificationGuaranteesPreAudio")
	f.exact("virtualCableCount", 1)
	f.exactIf(r.Probe, rule{}, "sinkName", "CABLE Input (VB-Audio Virtual Cable)")
	f.exact("sinkIdentity", "vb-audio-vb-cable-input-v1")
	f.exact("restoreMechanism", "manual-volume-mixer")
	f.exact("proofScope", "current-live-sessions")
	f.exactIf(!r.Probe, anyText, "endpointId", cmp.Or(r.Endpoint, VirtualCable))
	f.exactIf(!r.Probe, rule{}, "armed", true)
	f.unchecked("state", Armed)
	f.unchecked("originalSuppressed", false)
}

func (f *Fields) output(h Helper, r Request) {
	f.exactBools(true, "supportsJitterBuffer", "startsWhenQueueFull")
	f.exact("startupPrebufferMs", h.Bounds(r).Prebuffer.Milliseconds())
	if h != DarwinOutput || !r.Probe {
		f.exactIf(h == LinuxOutput && !r.Probe, rule{}, "maximumFrameDurationMs", h.Bounds(r).Frame.Milliseconds())
	}
}

func (f *Fields) darwinOutput(r Request) {
	if !r.Probe {
		f.format(true, r.Format)
	}
	// Older helpers, which cannot delay, do not send it.
	f.exactIf(r.DelayMs != 0, rule{"0", func(got any) bool { return got == 0.0 }}.orAbsent(), "startupDelayMs", r.DelayMs)
	f.checked(atLeast(max(45, r.PrebufferMs/20)).orAbsent(), "queueCapacityFrames", 64)
	f.exactIf(r.Device != "", anyText, "deviceUid", cmp.Or(r.Device, virtualDevice))
	f.checked(anyText, "deviceName", virtualDeviceName)
	f.exactIf(r.Device != "", rule{}, "usesDefaultDevice", r.Device == "")
	f.checked(anyTexts, "memberDeviceUids", []string{})
	f.checked(anyBool, "memberDeviceUidsVerified", true)
	f.checked(anyBool, "isAggregateDevice", false)
}

func (f *Fields) linuxOutput(r Request) {
	f.format(!r.Probe, cmp.Or(r.Format, CaptureFormat))
	f.exact("queueCapacityFrames", 64)
	f.exact("supportsNativePipeWire", true)
	f.exactIf(r.Device != "", anyText, "targetObject", cmp.Or(r.Device, "@DEFAULT_AUDIO_SINK@"))
	f.exactIf(r.Device != "", anyBool, "usesDefaultDevice", r.Device == "")
}

func (f *Fields) win32Output(r Request) {
	f.exact("backend", "wasapi-shared-render")
	f.format(!r.Probe, cmp.Or(r.Format, cpv1.Format{Rate: 24000, Channels: 1}))
	f.exact("mode", cmp.Or(r.Mode, Converted))
	f.exact("queueCapacityMs", Win32Output.Bounds(r).Capacity.Milliseconds())
	f.exactBools(true, "supportsPassthrough", "passthroughSilenceOnInputGap")
	standby := Win32Output.Bounds(Request{Mode: Passthrough})
	f.exact("passthroughStartupPrebufferMs", standby.Prebuffer.Milliseconds())
	f.exact("passthroughQueueCapacityMs", standby.Capacity.Milliseconds())
	f.checked(anyText, "deviceId", virtualDevice)
	f.checked(anyText, "deviceName", virtualDeviceName)
	f.exact("suppressionSink", false)
	f.exactIf(r.Probe, rule{}, "usesDefaultDevice", true)
	f.unchecked("bufferFrames", r.Format.Rate/100)
}

// States lists the states that the helper's Status may report.
func (h Helper) States() []string {
	switch {
	case h == Win32Capture:
		return nil
	case h == Win32Output:
		return []string{Running}
	case h.Role == Output:
		return []string{Running, Rebuffering}
	}
	return []string{Armed, Engaged}
}

// Status describes the report of a state, with its proof.
func (h Helper) Status(state string) (f Fields) {
	f.checked(rule{"one of " + asJSON(h.States()), func(any) bool { return slices.Contains(h.States(), state) }}, "state", state)
	if h != DarwinCapture {
		f.exactIf(h != LinuxCapture, rule{}, "helper", h.Role)
	}
	switch engaged := state == Engaged; h {
	case DarwinCapture:
		f.exactBools(engaged, "originalSuppressed", "tapActive", "captureVerified")
	case LinuxCapture:
		f.exactBools(engaged, "originalSuppressed", "tapActive", "captureVerified", "routeOwnershipVerified")
		f.exactIf(engaged, rule{}, "bypassMuteVerified", true)
		if engaged {
			f.exact("prelinkPolicyVerified", true)
		}
	case Win32Route:
		f.exact("originalSuppressed", engaged)
		f.exact("routeVerified", true)
	case DarwinOutput, LinuxOutput:
		f.checked(anyCount, "underruns", 0)
	}
	return f
}
