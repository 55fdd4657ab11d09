package protocol

import "strings"

const topicRoot = "isaac/"

// UpTopic is the MQTT topic of a robot's frames to the host (section 3.2).
// robotID is "0x" and lowercase hex, or "+" to subscribe to every robot.
func UpTopic(robotID string) string { return topicRoot + robotID + "/up" }

// DownTopic is the MQTT topic of the host's frames to a robot.
func DownTopic(robotID string) string { return topicRoot + robotID + "/down" }

// RobotOfTopic returns the robot id in an up or down topic.
func RobotOfTopic(topic string) string {
	robotID, _, _ := strings.Cut(strings.TrimPrefix(topic, topicRoot), "/")
	return robotID
}
