// A Qt Quick screen of the usual things: a gradient, rounded cards, text, and a clipped list that scrolls.
import QtQuick 2.15
import QtQuick.Window 2.15

Window {
    id: screen
    width: 1280
    height: 720
    visible: true

    property real phase
    NumberAnimation on phase { from: 0; to: 1; duration: 4000; loops: Animation.Infinite }

    Rectangle {
        anchors.fill: parent
        gradient: Gradient {
            GradientStop { position: 0; color: "#203050" }
            GradientStop { position: 1; color: "#507090" }
        }
    }

    ListView {
        x: 20; y: 20; width: 360; height: 680
        clip: true
        model: 200
        contentY: screen.phase * 3000
        delegate: Rectangle {
            width: 360; height: 34
            color: index % 2 ? "#f4f4f4" : "#dde4ee"
            Text { x: 12; y: 8; text: "Message " + index + ": the quick brown fox jumps" }
        }
    }

    Grid {
        x: 410; y: 20; columns: 5; spacing: 14
        Repeater {
            model: 25
            Rectangle {
                width: 158; height: 124; radius: 14
                color: Qt.hsla(index / 25, 0.5, 0.6, 0.85)
                border { color: "white"; width: 2 }
                rotation: index % 4 ? 0 : 8 * Math.sin(screen.phase * 4 * Math.PI)
                Text { x: 14; y: 14; font.pixelSize: 26; text: Math.round((screen.phase * 97 + index * 7) % 100) + " %" }
                Rectangle { x: 14; y: 90; width: 130 * ((screen.phase + index / 25) % 1); height: 14; radius: 7 }
            }
        }
    }
}
