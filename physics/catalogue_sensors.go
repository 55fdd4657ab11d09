package physics

// The default mount, in m.
const (
	frontMount  = 0.05 // just inside the default chassis's outline
	mountHeight = 0.03
)

var imuModels = []SensorSpec{
	{
		Model: "bmi270",
		Origin: Origin{
			Source:    "Bosch BMI270, as quoted at https://docs.luxonis.com/hardware/platform/sensors/imu/bmi270/ and on Bosch's forum",
			Published: []string{"accel_range", "accel_noise_density", "gyro_range", "gyro_noise_density", "gyro_offset"},
		},
		IMU: IMUSpec{
			Accel:     InertialSpec{Range: 8 * gravity, NoiseDensity: 160e-6 * gravity, Offset: 0.02 * gravity, BiasWalk: 5e-5},
			Gyro:      InertialSpec{Range: 2000 * degree, NoiseDensity: 0.007 * degree, Offset: 0.5 * degree, BiasWalk: 4e-6},
			Bandwidth: 25, ScaleTolerance: 0.005,
		},
	},
	{
		Model: "icm-42688",
		Origin: Origin{
			Source: "TDK ICM-42688-P, https://invensense.tdk.com/products/motion-tracking/6-axis/icm-42688-p/",
			Published: []string{
				"accel_range", "accel_noise_density", "accel_offset",
				"gyro_range", "gyro_noise_density", "gyro_offset", "scale_tolerance",
			},
		},
		IMU: IMUSpec{
			Accel:     InertialSpec{Range: 8 * gravity, NoiseDensity: 65e-6 * gravity, Offset: 0.02 * gravity, BiasWalk: 3e-5},
			Gyro:      InertialSpec{Range: 2000 * degree, NoiseDensity: 0.0028 * degree, Offset: 0.5 * degree, BiasWalk: 2e-6},
			Bandwidth: 25, ScaleTolerance: 0.005,
		},
	},
}

var distanceModels = []SensorSpec{
	{
		// The long-range profile, indoors, facing a white wall.
		Model: "vl53l0x", X: frontMount,
		Origin: Origin{
			Source:    "ST VL53L0X, https://www.st.com/resource/en/datasheet/vl53l0x.pdf",
			Published: []string{"max_range", "scale_tolerance"},
		},
		Distance: DistanceSpec{
			Height: mountHeight, MaxRange: 2, NoTarget: 8.19, Resolution: 0.001, Noise: 0.001, RelativeNoise: 0.03, ScaleTolerance: 0.03,
		},
	},
	{
		// With no echo, the 38 ms pulse reads as 6.55 m.
		Model: "hc-sr04", X: frontMount,
		Origin: Origin{
			Source:    "HC-SR04, https://cdn.sparkfun.com/datasheets/Sensors/Proximity/HCSR04.pdf",
			Published: []string{"min_range", "max_range", "resolution"},
		},
		Distance: DistanceSpec{
			Height: mountHeight, MinRange: 0.02, MaxRange: 4, NoTarget: 6.55, Resolution: 0.003, Noise: 0.003, ScaleTolerance: 0.01,
		},
	},
}

// The figures of these sensors are in Spec.Gauge and Spec.Charger.
var (
	gaugeModels   = []SensorSpec{{Model: max17048.Model, Origin: Origin{Source: max17048.Origin.Source}}}
	chargerModels = []SensorSpec{{Model: bq24074.Model, Origin: Origin{Source: bq24074.Origin.Source}}}
)

// photodiode is a line or light sensor on a 12-bit converter.
var photodiode = AnalogueSpec{Noise: 0.005, Offset: 0.03, Resolution: 1.0 / 4095}
