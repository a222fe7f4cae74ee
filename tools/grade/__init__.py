"""From a folder of students' notebooks to their marks."""
