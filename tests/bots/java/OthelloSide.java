public enum OthelloSide { BLACK, WHITE }
